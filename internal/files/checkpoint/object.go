package checkpoint

import (
	"encoding/json"
	"strings"
)

// object is a piece of JSON that is being migrated. A path names a field in it, with dots between the steps.
type object map[string]any

const zeroTime = "0001-01-01T00:00:00Z"

func asObject(value any) object {
	if fields, ok := value.(map[string]any); ok {
		return fields
	}
	fields, _ := value.(object)
	return fields
}

func (o object) get(path string) any {
	if first, rest, nested := strings.Cut(path, "."); nested {
		return asObject(o[first]).get(rest)
	}
	return o[path]
}

func (o object) object(path string) object { return asObject(o.get(path)) }

func (o object) text(path string) string {
	text, _ := o.get(path).(string)
	return text
}

func (o object) list(path string) (objects []object) {
	items, _ := o.get(path).([]any)
	for _, item := range items {
		if fields := asObject(item); fields != nil {
			objects = append(objects, fields)
		}
	}
	return objects
}

// has reports whether a field is there, and not zero.
func (o object) has(path string) bool {
	switch o.get(path) {
	case nil, false, "", json.Number("0"), zeroTime:
		return false
	}
	return true
}

// take removes a field, and returns it.
func (o object) take(path string) any {
	if first, rest, nested := strings.Cut(path, "."); nested {
		return asObject(o[first]).take(rest)
	}
	value := o[path]
	delete(o, path)
	return value
}

func (o object) put(path string, value any) {
	first, rest, nested := strings.Cut(path, ".")
	if !nested {
		o[path] = value
		return
	}
	if o.object(first) == nil {
		o[first] = object{}
	}
	o.object(first).put(rest, value)
}

func (o object) apply(moves []move) {
	for _, m := range moves {
		isSet := o.has(m.from)
		value := o.take(m.from)
		if isSet && m.to != "" {
			o.put(m.to, value)
		}
	}
}

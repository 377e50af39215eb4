package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	bolterrors "go.etcd.io/bbolt/errors"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension/xextension/storage"

	"github.com/otelcol-vllm/otelcol-vllm/internal/files/boltfile"
)

// Open returns a component's client of the storage extension that storageID names.
func Open(ctx context.Context, host component.Host, storageID component.ID, kind component.Kind, owner component.ID) (storage.Client, error) {
	extension, ok := host.GetExtensions()[storageID].(storage.Extension)
	if !ok {
		return nil, fmt.Errorf("storage is %q: name a storage extension, such as file_storage, and list it under service.extensions", storageID)
	}
	if directory := directoryOf(extension); directory != "" {
		if err := boltfile.Check(filepath.Join(directory, fileName(kind, owner))); err != nil {
			return nil, fmt.Errorf("%w: move it away, or delete it, and start the Collector again. "+
				"The logs are then read from where `start_at` says, so some telemetry may be sent twice", err)
		}
	}
	client, err := extension.GetClient(ctx, kind, owner, "")
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("opening storage %q: another process holds its file %s: stop the other Collector, or give each its own `directory` (%w)",
			storageID, filepath.Join(directoryOf(extension), fileName(kind, owner)), err)
	}
	if err != nil {
		return nil, fmt.Errorf("opening storage %q: %w", storageID, err)
	}
	return client, nil
}

// directoryOf returns file_storage's `directory`, or nothing for any other extension. A component has no way to ask
// for it, so it is read from the extension's fields. The end-to-end tests fail if those change.
func directoryOf(extension storage.Extension) string {
	value := reflect.Indirect(reflect.ValueOf(extension))
	if !strings.HasSuffix(value.Type().PkgPath(), "/filestorage") {
		return ""
	}
	for _, field := range []string{"cfg", "Directory"} {
		if value.Kind() != reflect.Struct {
			return ""
		}
		value = reflect.Indirect(value.FieldByName(field))
	}
	if value.Kind() != reflect.String {
		return ""
	}
	return value.String()
}

var unsafeCharacter = regexp.MustCompile(`[^\w.-]`)

// fileName is that of the file which file_storage gives a component.
func fileName(kind component.Kind, owner component.ID) string {
	name := fmt.Sprintf("%s_%s_%s", strings.ToLower(kind.String()), owner.Type(), owner.Name())
	return unsafeCharacter.ReplaceAllStringFunc(name, func(character string) string {
		return fmt.Sprintf("~%04X", []rune(character)[0])
	})
}

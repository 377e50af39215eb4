package main

import (
	"reflect"
	"regexp"
	"regexp/syntax"
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// gatherer collects the claims that a catalogue makes about one version.
type gatherer struct {
	catalogue *rules.Catalogue
	version   string
	claims    []claim
}

func catalogueClaims(catalogue *rules.Catalogue, version string) []claim {
	g := &gatherer{catalogue: catalogue, version: version}
	g.visit("catalogue", reflect.ValueOf(catalogue))
	return g.claims
}

// visit goes by reflection, so that no kind of entry can be left out.
func (g *gatherer) visit(owner string, value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		g.visit(owner, value.Elem())
	case reflect.Slice, reflect.Map:
		for _, item := range value.Seq2() {
			g.visit(owner, item)
		}
	case reflect.Struct:
		if name := value.FieldByName("Name"); name.Kind() == reflect.String {
			owner = name.String()
		}
		g.gather(owner, value.Interface())
		for field, item := range value.Fields() {
			if field.IsExported() {
				g.visit(owner, item)
			}
		}
	}
}

func (g *gatherer) gather(owner string, part any) {
	switch part := part.(type) {
	case rules.Match:
		g.gatherPattern(owner, part.Text, part.Origin)
	case rules.FactRule:
		g.gatherPattern("facts", part.Text, part.Origin)
	case rules.Sentence:
		g.gatherOptions(owner, part.Say)
	case rules.Setting:
		g.gatherOptions(owner, part.Set)
	}
}

func (g *gatherer) gatherPattern(owner string, pattern *rules.Pattern, origin rules.Origin) {
	if pattern == nil || origin.Source != "vllm" || origin.Removed != "" {
		return
	}
	tree, _ := pattern.Tree() // it was parsed when the catalogue was read
	g.gatherLiterals(owner, tree)
}

func (g *gatherer) gatherLiterals(owner string, tree *syntax.Regexp) {
	if tree.Name != "" { // a named group holds a value, and not the message's own words
		return
	}
	if tree.Op == syntax.OpLiteral {
		g.add(wordings(owner, string(tree.Rune))...)
	}
	for _, part := range tree.Sub {
		g.gatherLiterals(owner, part)
	}
}

var optionName = regexp.MustCompile(`--[a-z][\w-]*\w|\bVLLM_\w+`)

// gatherOptions passes over a sentence that this version is never told.
func (g *gatherer) gatherOptions(owner, sentence string) {
	var claims []claim
	for _, name := range optionName.FindAllString(sentence, -1) {
		option := g.option(name)
		if !g.isInVersion(option.Since, option.Removed) {
			return
		}
		if option.Source == "" {
			claims = append(claims, claim{owner: owner, text: name, isOption: true})
		}
	}
	g.add(claims...)
}

func (g *gatherer) option(name string) *rules.Option {
	for _, option := range g.catalogue.Options {
		if option.Name == name {
			return option
		}
	}
	return &rules.Option{Name: name}
}

func (g *gatherer) isInVersion(since, removed string) bool {
	option := rules.Option{Since: since, Removed: removed}
	return option.AppliesTo(rules.Facts{Version: g.version})
}

func (g *gatherer) add(claims ...claim) {
	for _, c := range claims {
		if !slices.Contains(g.claims, c) {
			g.claims = append(g.claims, c)
		}
	}
}

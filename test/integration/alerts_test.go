//go:build integration

package integration

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func alertRules(t *testing.T) []any {
	t.Helper()
	var rules []any
	for _, group := range dig(documents(t, read(t, checkout(t, "deploy/prometheus/alerts.yml")))[0], "groups").([]any) {
		for _, rule := range dig(group, "rules").([]any) {
			if dig(rule, "alert") != nil {
				rules = append(rules, rule)
			}
		}
	}
	require.NotEmpty(t, rules)
	return rules
}

func TestAlertsLinkToHeadingsOfTheRunbook(t *testing.T) {
	anchors := []string{""}
	for line := range strings.Lines(read(t, checkout(t, "docs/runbook.md"))) {
		if strings.HasPrefix(line, "##") {
			heading := strings.Trim(line, "# `\n")
			anchors = append(anchors, strings.ReplaceAll(strings.ToLower(heading), " ", "-"))
		}
	}
	for _, rule := range alertRules(t) {
		_, rest, found := strings.Cut(dig(rule, "annotations", "runbook_url").(string), "/docs/runbook.md")
		assert.True(t, found, dig(rule, "alert"))
		if strings.Contains(rest, "{{") {
			assert.Subset(t, anchors, append(failureTypes(t), "crash_loop"))
		} else {
			assert.Contains(t, anchors, strings.TrimPrefix(rest, "#"))
		}
	}
}

// failureTypes are the values of error.type that the catalogue lists for failures, in lower case.
func failureTypes(t *testing.T) []string {
	t.Helper()
	description := dig(documents(t, read(t, checkout(t, "metadata.yaml")))[0], "attributes", "error.type", "description").(string)
	ofFailures, _, _ := strings.Cut(description, "On a request")
	var types []string
	for _, match := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(ofFailures, -1) {
		types = append(types, strings.ToLower(match[1]))
	}
	require.NotEmpty(t, types)
	return types
}

func TestAlertsEachHaveATestCase(t *testing.T) {
	cases := read(t, checkout(t, "deploy/prometheus/alerts_test.yml")) + read(t, checkout(t, "deploy/prometheus/incidents_test.yml"))
	for _, rule := range alertRules(t) {
		assert.Contains(t, cases, "- alertname: "+dig(rule, "alert").(string)+"\n")
	}
}

package identity

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWorkloadIsThePodsNameLessItsControllersPart(t *testing.T) {
	long := strings.Repeat("chat-", 10) + "eu"
	for _, tc := range []struct{ pod, head, want string }{
		{pod: "chat-7f9c6d5b8-n2xkq", want: "chat"},
		{pod: "llama-3-70b-5d8b7c9f4-x4kzt", want: "llama-3-70b"},
		{pod: "nightly-29123456-x4kzt", want: "nightly"},
		{pod: "embed-x4kzt", want: "embed"},
		{pod: "chat-predictor-00002-deployment-7f9c6d5b8-n2xkq", want: "chat-predictor"},
		{pod: "chat-x4kzt-head-n2xkq", want: "chat"},
		{pod: "chat-head", want: "chat"},
		{pod: long + "-7f9c6n2xkq", want: long},
		{pod: "qwen-3-0", want: "qwen-3"},
		{pod: "mixtral-8x22b-1", want: "mixtral-8x22b"},
		{pod: "vllm-llama", want: "vllm-llama"},
		{pod: "big-0", want: "big"},
		{pod: "big-0-1", head: "10.0.4.1", want: "big"},
		{pod: "big-0-1", head: "big-0", want: "big"},
		{pod: "big-1", head: "10.0.4.1", want: "big"},
		{pod: "qwen-3-1", head: "qwen-3-0", want: "qwen-3"},
		{pod: "qwen-3-7f9c6d5b8-n2xkq", head: "10.0.4.1", want: "qwen-3"},
	} {
		assert.Equal(t, tc.want, (&Identity{Pod: tc.pod}).Workload(tc.head), tc.pod)
	}
}

func TestWorkloadOutsideKubernetes(t *testing.T) {
	for want, id := range map[string]Identity{
		"llm":       {Service: "llm", ContainerName: "shop-llm-1", SystemdUnit: "docker.service"},
		"qwen-3":    {ContainerName: "qwen-3"},
		"vllm@qwen": {SystemdUnit: "vllm@qwen.service"},
		"chat":      {Inherited: map[string]any{"k8s.pod.name": "chat-0"}},
		"":          {InstanceID: "host:/var/log/vllm.log"},
	} {
		assert.Equal(t, want, id.Workload(""))
	}
}

//go:build integration

package integration

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/tools/demo/stack"
)

func kubectl(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(filepath.Join(program(t, "KUBE_BIN"), "kubectl"), args...)
	cmd.Dir = checkout(t, ".")
	return cmd
}

// startAPIServer runs etcd and kube-apiserver on loopback, and points kubectl and helm at them.
func startAPIServer(t *testing.T) {
	t.Helper()
	bin, dir, ports, token := program(t, "KUBE_BIN"), t.TempDir(), freePorts(t, 3), rand.Text()
	file := func(name string, content []byte) string {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
		return filepath.Join(dir, name)
	}

	clients, peers := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	etcd := serve(t, exec.Command(filepath.Join(bin, "etcd"), "--data-dir="+filepath.Join(dir, "etcd"),
		"--listen-client-urls="+clients, "--advertise-client-urls="+clients,
		"--listen-peer-urls="+peers, "--initial-advertise-peer-urls="+peers, "--initial-cluster=default="+peers))
	require.NoError(t, etcd.Await(t.Context(), stack.Answers(clients+"/health")))

	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	keyFile := file("key.pem", pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	server := serve(t, exec.Command(filepath.Join(bin, "kube-apiserver"), "--etcd-servers="+clients,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+ports[2], "--cert-dir="+dir,
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=192.0.2.0/24",
		"--token-auth-file="+file("tokens.csv", []byte(token+",test,1,system:masters\n")),
		"--service-account-issuer=test", "--service-account-key-file="+keyFile, "--service-account-signing-key-file="+keyFile,
		"--disable-admission-plugins=ServiceAccount")) // no controller runs that would make the accounts

	t.Setenv("KUBECACHEDIR", dir)
	t.Setenv("KUBECONFIG", file("kubeconfig", fmt.Appendf(nil, `
apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: test}}]
clusters: [{name: test, cluster: {server: "https://127.0.0.1:%s", certificate-authority: apiserver.crt}}]
users: [{name: test, user: {token: %q}}]
`, ports[2], token)))
	require.NoError(t, server.Await(t.Context(), func() bool { return kubectl(t, "get", "--raw=/readyz").Run() == nil }))
}

// installPrometheusCRDs takes the definitions from the Prometheus Operator's Go module.
func installPrometheusCRDs(t *testing.T) {
	t.Helper()
	download := exec.Command("go", "mod", "download", "-json", "github.com/prometheus-operator/prometheus-operator@v0.93.0")
	download.Dir = t.TempDir()
	var module struct{ Dir string }
	require.NoError(t, json.Unmarshal([]byte(output(t, download)), &module))
	for _, kind := range []string{"podmonitors", "prometheusrules"} {
		output(t, kubectl(t, "create", "--filename="+module.Dir+"/example/prometheus-operator-crd/monitoring.coreos.com_"+kind+".yaml"))
		require.Eventually(t, func() bool { return kubectl(t, "get", kind).Run() == nil }, patience, tick)
	}
}

func TestKubernetesAPIServerAccepts(t *testing.T) {
	startAPIServer(t)
	apply := func(t *testing.T, path string) *exec.Cmd {
		return kubectl(t, "apply", "--validate=strict", "--warnings-as-errors", "--filename="+path)
	}
	// Admission judges pods, and no controller runs that would make one from a template.
	createPod := func(t *testing.T, namespace, owner string) *exec.Cmd {
		spec := output(t, kubectl(t, "get", "--namespace="+namespace, owner, "--output=jsonpath={.spec.template.spec}"))
		cmd := kubectl(t, "create", "--namespace="+namespace, "--dry-run=server", "--filename=-")
		cmd.Stdin = strings.NewReader(`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "pod"}, "spec": ` + spec + "}")
		return cmd
	}
	enforceBaseline := func(t *testing.T, namespace string) {
		output(t, kubectl(t, "label", "namespace", namespace, "pod-security.kubernetes.io/enforce=baseline"))
	}

	t.Run("the plain manifest", func(t *testing.T) {
		output(t, apply(t, "deploy/kubernetes/otelcol-vllm.yaml"))
		output(t, createPod(t, "otelcol-vllm", "daemonset/otelcol-vllm"))
	})

	t.Run("an install and an upgrade of the chart", func(t *testing.T) {
		output(t, helm(t, "install", "test", chart, "--namespace=telemetry", "--create-namespace", anyEndpoint))
		daemonSet := func() (object any) {
			text := output(t, kubectl(t, "get", "--namespace=telemetry", "daemonset/test-otelcol-vllm", "--output=json"))
			require.NoError(t, json.Unmarshal([]byte(text), &object))
			return object
		}
		upgrade := []string{"upgrade", "test", chart, "--namespace=telemetry", anyEndpoint}
		output(t, helm(t, append(upgrade, "--set=receiver.temporality=delta")...))
		assert.EqualValues(t, 2, dig(daemonSet(), "metadata", "generation"), "a new config must replace the pods")

		output(t, helm(t, append(upgrade, "--values=test/integration/testdata/values.yaml")...))
		pod := dig(daemonSet(), "spec", "template", "spec")
		assert.Equal(t, "otlp", dig(pod, "containers", 0, "envFrom", 0, "secretRef", "name"))
		assert.Equal(t, "test-otelcol-vllm", dig(pod, "serviceAccountName"))
		assert.Subset(t, dig(pod, "containers", 0, "securityContext"), map[string]any{"readOnlyRootFilesystem": false, "allowPrivilegeEscalation": false})
		assert.Equal(t, "system-node-critical", dig(pod, "priorityClassName"))
		output(t, createPod(t, "telemetry", "daemonset/test-otelcol-vllm"))
	})

	// install returns the pod of a release with the values of an example.
	install := func(t *testing.T, platform string) (pod any) {
		output(t, helm(t, "install", "otelcol-vllm", chart, "--namespace="+platform, "--create-namespace", anyEndpoint,
			"--values=examples/kubernetes/values-"+platform+".yaml"))
		cmd := createPod(t, platform, "daemonset/otelcol-vllm")
		cmd.Args = append(cmd.Args, "--output=jsonpath={.spec}")
		require.NoError(t, json.Unmarshal([]byte(output(t, cmd)), &pod))
		return pod
	}

	t.Run("the values for OpenShift", func(t *testing.T) {
		pod := install(t, "openshift")
		output(t, kubectl(t, "get", "--namespace=openshift", "serviceaccount", dig(pod, "serviceAccountName").(string)))
		assert.Equal(t, "spc_t", dig(pod, "securityContext", "seLinuxOptions", "type"))
		assert.EqualValues(t, 0, dig(pod, "securityContext", "runAsUser"))
	})

	t.Run("the values for GKE Autopilot", func(t *testing.T) {
		pod := install(t, "autopilot")
		require.Len(t, dig(pod, "volumes"), 3)
		assert.Equal(t, "/var/log/pods", dig(pod, "volumes", 1, "hostPath", "path"))
		assert.Equal(t, map[string]any{"name": "state", "emptyDir": map[string]any{}}, dig(pod, "volumes", 2))
	})

	t.Run("the chart for kube-prometheus", func(t *testing.T) {
		installPrometheusCRDs(t)
		output(t, helm(t, "install", "otelcol-vllm", chart, "--namespace=scraped", "--create-namespace", withPrometheus,
			"--set=prometheus.labels.release=stack,clusterName=west"))
		// Helm lets unknown fields through with a warning.
		strict := kubectl(t, "apply", "--server-side", "--force-conflicts", "--validate=strict", "--warnings-as-errors", "--filename=-")
		strict.Stdin = strings.NewReader(output(t, helm(t, "get", "manifest", "otelcol-vllm", "--namespace=scraped")))
		output(t, strict)
		output(t, createPod(t, "scraped", "daemonset/otelcol-vllm"))

		stored := func(kind, selector string) any {
			list := output(t, kubectl(t, "get", "--namespace=scraped", kind, "--selector="+selector, "--output=yaml"))
			require.Len(t, dig(documents(t, list)[0], "items"), 1)
			return dig(documents(t, list)[0], "items", 0)
		}
		var shipped []any
		for _, file := range []string{"alerts.yml", "kube-state-metrics.yml"} {
			shipped = append(shipped, dig(documents(t, read(t, checkout(t, "deploy/prometheus/"+file)))[0], "groups").([]any)...)
		}
		assert.Equal(t, shipped, dig(stored("prometheusrules", "release=stack"), "spec", "groups"))
		assert.JSONEq(t, read(t, checkout(t, "deploy/grafana/dashboard.json")), dig(stored("configmaps", "grafana_dashboard=1"), "data", "otelcol-vllm.json").(string))
		assert.Subset(t, dig(stored("daemonsets", ""), "spec", "template", "metadata", "labels"),
			dig(stored("podmonitors", "release=stack"), "spec", "selector", "matchLabels"))
	})

	t.Run("the sidecar, where the DaemonSet is forbidden", func(t *testing.T) {
		enforceBaseline(t, "telemetry")
		out, err := createPod(t, "telemetry", "daemonset/test-otelcol-vllm").CombinedOutput()
		require.Error(t, err)
		assert.Contains(t, string(out), "hostPath volumes")

		enforceBaseline(t, "default")
		output(t, apply(t, "examples/kubernetes/sidecar.yaml"))
		output(t, createPod(t, "default", "deployment/vllm"))
	})

	t.Run("the Operator's resource", func(t *testing.T) {
		crd := os.Getenv("OPERATOR_CRD")
		if crd == "" {
			t.Skip("set OPERATOR_CRD to the path of the Operator's opentelemetry.io_opentelemetrycollectors.yaml")
		}
		output(t, kubectl(t, "create", "--filename="+crd))
		require.Eventually(t, func() bool { return kubectl(t, "get", "opentelemetrycollectors").Run() == nil }, patience, tick)
		output(t, apply(t, "examples/kubernetes/operator.yaml"))
	})
}

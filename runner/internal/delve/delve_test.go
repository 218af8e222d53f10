package delve

import "testing"

func TestParseLoopbackAddress(t *testing.T) {
	for text, expected := range map[string]string{
		"2345": "127.0.0.1:2345", ":2345": "127.0.0.1:2345", "localhost:0": "127.0.0.1:0", "[::1]:1": "[::1]:1",
		"": "", "0.0.0.0:1": "", "[::]:1": "", "192.0.2.1:1": "", "host.invalid:1": "", "127.0.0.1": "", ":65536": "",
	} {
		got, err := ParseLoopbackAddress(text)
		if (err != nil) != (expected == "") || err == nil && got.String() != expected {
			t.Errorf("ParseLoopbackAddress(%q) = %v, %v; expected %q", text, got, err, expected)
		}
	}
}

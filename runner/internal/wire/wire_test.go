package wire

import (
	"bufio"
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"
)

func decodeMessage(data []byte) (Message, error) { return Read(bufio.NewReader(bytes.NewReader(data))) }

var job = Job{Year: 2022, Day: 14, Part: 2, Input: strings.Repeat("é\n", 5000), Params: map[string]string{"row": "10", "": ""}}

func TestJobRoundTrip(t *testing.T) {
	m, err := decodeMessage(job.Message().Append(nil))
	if err != nil || !reflect.DeepEqual(m.Job(), job) {
		t.Fatalf("got %+v, %v", m.Job(), err)
	}
}

func TestReadRejectsTruncatedMessage(t *testing.T) {
	data := Message{Answer, []int64{1, -300, 1 << 40}, []string{"31706"}}.Append(nil)
	for n := 1; n < len(data); n++ {
		if m, err := decodeMessage(data[:n]); !errors.Is(err, ErrMalformed) {
			t.Errorf("%d bytes returned %v, %v", n, m, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(Message{Answer, []int64{1, 2, 3}, []string{"24"}}.Append(nil))
	f.Add([]byte("\x05\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Add([]byte("\x05\x00\x01\xff\xff\xff\x7f"))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := decodeMessage(data)
		if err != nil {
			return
		}
		m.Job()
		if decoded, err := decodeMessage(m.Append(nil)); err != nil || !reflect.DeepEqual(decoded, m) {
			t.Fatalf("%v was decoded as %v, %v", m, decoded, err)
		}
	})
}

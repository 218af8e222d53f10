package inpage

import (
	"encoding"
	"encoding/base64"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// appendJSON encodes the types in a runRecording as encoding/json does, except that it ignores
// omitempty. Linking that package adds 0.5 MB to every page from Go 1.27 on.
func appendJSON(out []byte, value reflect.Value) []byte {
	kind := value.Kind()
	if (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && value.IsNil() {
		return append(out, "null"...)
	}
	switch typed := value.Interface().(type) {
	case encoding.TextMarshaler:
		text, _ := typed.MarshalText() // the only implementation, Color, never fails
		return appendString(out, string(text))
	case []byte:
		return append(base64.StdEncoding.AppendEncode(append(out, '"'), typed), '"')
	}
	switch kind {
	case reflect.Pointer:
		return appendJSON(out, value.Elem())
	case reflect.String:
		return appendString(out, value.String())
	case reflect.Float64:
		return strconv.AppendFloat(out, value.Float(), 'g', -1, 64)
	case reflect.Slice, reflect.Array:
		out = append(out, '[')
		for i := range value.Len() {
			out = appendJSON(appendSeparator(out), value.Index(i))
		}
		return append(out, ']')
	case reflect.Map:
		out = append(out, '{')
		for _, key := range value.MapKeys() {
			out = appendMember(out, key.String(), value.MapIndex(key))
		}
		return append(out, '}')
	case reflect.Struct:
		return append(appendFields(append(out, '{'), value), '}')
	}
	return fmt.Append(out, value) // a boolean or an integer
}

// appendFields encodes the tagged fields of a struct, and flattens embedded structs.
func appendFields(out []byte, value reflect.Value) []byte {
	for i := range value.NumField() {
		field := value.Type().Field(i)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous {
			out = appendFields(out, value.Field(i))
		} else if name != "" && name != "-" {
			out = appendMember(out, name, value.Field(i))
		}
	}
	return out
}

func appendMember(out []byte, name string, value reflect.Value) []byte {
	return appendJSON(append(appendString(appendSeparator(out), name), ':'), value)
}

// appendSeparator adds a comma, unless out ends at the start of an array or object.
func appendSeparator(out []byte) []byte {
	if last := out[len(out)-1]; last == '[' || last == '{' {
		return out
	}
	return append(out, ',')
}

func appendString(out []byte, text string) []byte {
	out = append(out, '"')
	for _, r := range text { // invalid UTF-8 becomes U+FFFD
		if r < ' ' || r == '"' || r == '\\' {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = append(out, string(r)...)
		}
	}
	return append(out, '"')
}

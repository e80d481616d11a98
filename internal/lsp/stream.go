package lsp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// maxMessageSize is the size in bytes above which a message is refused. It leaves room to escape the largest file.
const maxMessageSize = 2 * workspace.MaxFileSize

// A stream answers a malformed or oversized message with an error and reads on, where jsonrpc2's own would hang up.
type stream struct {
	jsonrpc2.Stream // for writing
	in              *bufio.Reader
	ended           func(error) // told when the input ends, with nil if that is all that happened
}

func newStream(in io.Reader, out io.Writer, ended func(error)) *stream {
	writer := struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(nil), out}
	return &stream{jsonrpc2.NewStream(writer), bufio.NewReader(in), ended}
}

// Read returns the next well-formed message.
func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, size, err := s.next(ctx)
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			s.ended(nil)
		case err != nil:
			s.ended(err)
		case message == nil:
			continue
		}
		return message, size, err
	}
}

// next returns a nil message after refusing one.
func (s *stream) next(ctx context.Context) (jsonrpc2.Message, int64, error) {
	size, err := s.readHeader()
	if err != nil {
		return nil, 0, err
	}
	if size < 0 {
		return nil, 0, s.refuse(ctx, jsonrpc2.ID{}, jsonrpc2.NewError(jsonrpc2.ParseError, "the message has no valid Content-Length"))
	}
	if size > maxMessageSize {
		tooLarge := jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "the message is larger than %d MiB", maxMessageSize>>20)
		err = s.refuse(ctx, jsonrpc2.ID{}, tooLarge)
		if err == nil {
			_, err = io.CopyN(io.Discard, s.in, size)
		}
		return nil, 0, err
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(s.in, body); err != nil {
		return nil, 0, err
	}
	message, err := jsonrpc2.DecodeMessage(body)
	switch {
	case err == nil:
		return message, size, nil
	case json.Valid(body):
		return nil, 0, s.refuse(ctx, idOf(body), jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the message is not a JSON-RPC 2.0 request"))
	}
	return nil, 0, s.refuse(ctx, jsonrpc2.ID{}, jsonrpc2.NewError(jsonrpc2.ParseError, "the message is not valid JSON"))
}

// readHeader returns the length of the next body, or -1 if the header gives none. It finds the field anywhere in a
// line, and so gets back in step after a body of the wrong length.
func (s *stream) readHeader() (size int64, err error) {
	size = -1
	for started := false; ; {
		line, err := s.in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
		line = bytes.ToLower(bytes.TrimSpace(line))
		if len(line) == 0 && started {
			return size, nil
		}
		started = len(line) > 0
		if _, value, ok := bytes.Cut(line, []byte("content-length:")); ok {
			size, err = strconv.ParseInt(string(bytes.TrimSpace(value)), 10, 64)
			if err != nil {
				size = -1
			}
		}
	}
}

func (s *stream) refuse(ctx context.Context, id jsonrpc2.ID, reason error) error {
	_, err := s.Write(ctx, jsonrpc2.NewResponse(id, nil, reason))
	return err
}

// idOf returns the id in a JSON object, or the null id.
func idOf(object []byte) jsonrpc2.ID {
	var fields struct{ ID any }
	_ = json.Unmarshal(object, &fields) // anything but an object has no id
	switch id := fields.ID.(type) {
	case float64:
		return jsonrpc2.NewNumberID(int64(id))
	case string:
		return jsonrpc2.NewStringID(id)
	}
	return jsonrpc2.ID{}
}

// codec encodes payloads with the protocol package, which knows its unions.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

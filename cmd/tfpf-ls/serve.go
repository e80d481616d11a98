package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/tfpf-ls/tfpf-ls/internal/cli"
	"github.com/tfpf-ls/tfpf-ls/internal/lsp"
)

// serving makes a command run the language server.
func serving(env *cli.Env, cmd *cobra.Command) *cobra.Command {
	var logFile, logLevel string
	cmd.Flags().Bool("stdio", false, "speak on stdin and stdout, which is the only transport")
	cmd.Flags().StringVar(&logFile, "log-file", "", "append the server's log to `FILE` instead of stderr")
	choiceFlag(cmd, &logLevel, "log-level", []string{"info", "debug", "warn", "error"}, "the least `LEVEL` to log")
	cmd.Flags().Int("clientProcessId", 0, "") // some clients pass it; the initialize request has it too
	cmd.Flags().Lookup("clientProcessId").Hidden = true

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		level, err := zapcore.ParseLevel(logLevel)
		if err != nil {
			return err
		}
		sink := env.Stderr
		if logFile != "" {
			file, err := os.OpenFile(logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
			if err != nil {
				return fmt.Errorf("--log-file: %w", err)
			}
			defer func() { _ = file.Close() }()
			sink = file
		}
		if cli.IsTerminal(cmd.InOrStdin()) {
			cmd.PrintErrln("tfpf-ls: waiting for an editor on stdin; to check a provider, run tfpf-ls check")
		}
		encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
		log := zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(sink)), level))
		isServer.Store(true)
		ctx, stop := outlastEditor(cmd.Context())
		defer stop()
		err = lsp.Serve(ctx, cmd.InOrStdin(), env.Stdout, lsp.Options{Version: env.Version, Log: log, AtRest: collectAtRest})
		if errors.Is(err, lsp.ErrNoShutdown) {
			log.Error(err.Error())
			return cli.ErrFound // for exit status 1
		}
		return err
	}
	return cmd
}

// outlastEditor keeps the process alive to clean up when its editor is gone: a closed terminal ends the context
// instead, and a closed stdout only fails the write.
func outlastEditor(ctx context.Context) (context.Context, context.CancelFunc) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // the go command would inherit an Ignore
	return signal.NotifyContext(ctx, syscall.SIGHUP)
}

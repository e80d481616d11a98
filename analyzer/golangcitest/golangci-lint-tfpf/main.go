// Command golangci-lint-tfpf is golangci-lint with the plugin.
package main

import (
	"log"
	"runtime"

	"github.com/golangci/golangci-lint/v2/pkg/commands"

	_ "github.com/tfpf-ls/tfpf-ls/analyzer"
)

func main() {
	if err := commands.Execute(commands.BuildInfo{Version: "2.12.2-tfpf", GoVersion: runtime.Version()}); err != nil {
		log.Fatal(err)
	}
}

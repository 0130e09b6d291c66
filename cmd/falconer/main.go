// Command falconer is a terminal ground station for drones that touch things.
package main

import (
	"context"
	"os"

	"falconer/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Main(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

package view

import "io"

// Script is one command line for the station, from "falconer ctl" or SSH.
type Script struct {
	From           Operator
	Args           []string // the verb, with its words and flags
	Stdout, Stderr io.Writer
	Terminal       bool // Stdout leads through a terminal, and so takes only text
}

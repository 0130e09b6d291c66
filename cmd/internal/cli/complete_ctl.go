package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"falconer/cmd/internal/verbs"
)

// offerToCtl completes a verb, which has its own parser, and then its words and flags.
func offerToCtl(args []string, typed string) offer {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--take" || arg == "--yes" })
	var o offer
	for _, verb := range verbs.Entries() {
		name := strings.Fields(verb.Name)
		shared := min(len(name), len(args))
		switch {
		case !slices.Equal(name[:shared], args[:shared]):
		case shared == len(name):
			return offerToVerb(verb, args[shared:], typed)
		case shared == len(name)-1:
			o.words = append(o.words, cobra.CompletionWithDesc(name[shared], verb.Summary))
		case !slices.Contains(o.words, name[shared]):
			o.words = append(o.words, name[shared])
		}
	}
	return o
}

func offerToVerb(verb verbs.Entry, words []string, typed string) offer {
	var o offer
	placeholder := placeholderAt(verb.Arguments, len(words))
	if len(words) > 0 {
		flag, isFlag := strings.CutPrefix(words[len(words)-1], "--")
		if complete := flagCompleter(verb.Name, flag); isFlag && complete != nil {
			return offer{words: complete(typed).words}
		}
	}
	switch {
	case strings.HasPrefix(typed, "-"):
		for _, flag := range verb.Flags {
			o.words = append(o.words, "--"+flag)
		}
		return o
	case verb.Name == "help":
		return offerToCtl(words, typed)
	case verb.Name == "mission" && len(words) == 0:
		placeholder = "MISSION"
	case verb.Name == "nudge" && len(words)%2 == 0:
		placeholder = "forward|back|left|right|up|down|turn"
	}
	return offer{words: offerFor(placeholder).words} // no verb takes a path
}

package columns_test

import (
	"fmt"
	"io"
	"os"

	"falconer/logs/columns"
)

func ExampleWrite() {
	_ = columns.Write(os.Stdout, func(table io.Writer) {
		fmt.Fprintln(table, "run\tverdict\tnote")
		fmt.Fprintln(table, "0001-tour\t\t")
		fmt.Fprintln(table, "0002-parcel\tvoid\tgusts")
	})
	// Output:
	// run          verdict  note
	// 0001-tour
	// 0002-parcel  void     gusts
}

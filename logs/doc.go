// Package logs records runs as MCAP files, and lists, reads and exports them.
// docs/logs.md specifies the format. A log is not compressed, so every record
// that reached the disk can be read, wherever the file ends.
//
// The files come in families:
//
//	format, stream*   what a log holds, and how a value becomes a message
//	turns             each tick to the bit, for a rerun
//	record*           [Recorder]: from the control loop's ticks to a run's file
//	folder*, review   the folder of runs, and the verdict and note beside each
//	read*             [Open], and the scan that hands records to their handlers
//	summary, measure  a run's story and its figures
//	replay*           [Replay]: the console's snapshot at any moment
//	export*           [Export] as CSV, tlog or MCAP
//	report*           the export as an HTML page
//
// Everything that reads a log is a set of handlers on that one scan, and
// nothing holds the log in memory.
package logs

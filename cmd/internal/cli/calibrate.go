package cli

import "github.com/spf13/cobra"

// calibrateCommand has one subcommand for each device.
func calibrateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "calibrate",
		Short: "Measure what a profile needs to know of a device",
		Args:  subcommandsOnly,
		RunE:  askWhich("say what to calibrate"),
	}
	command.AddCommand(calibrateCameraCommand(), calibrateGripperCommand())
	return command
}

package profile

// Autopilot is the flight controller.
type Autopilot struct {
	Link          string  `toml:"link"`
	TelemetryHz   float64 `toml:"telemetry_hz" range:"20,100"`
	MinBatteryPct float64 `toml:"min_battery_pct" range:"0,100"`
	// SystemID picks the vehicle on a link that carries several. Zero takes the first heard.
	SystemID int `toml:"system_id" range:"0,254"`
	// CancelsCoupling says that the firmware has the torch paper's attitude law.
	CancelsCoupling bool `toml:"cancels_coupling"`

	// Pre-flight asks for each of these unless it is cleared.
	RequireRadio      bool `toml:"require_radio"`
	RequireKillSwitch bool `toml:"require_kill_switch"`
	RequireFence      bool `toml:"require_fence"`
	// MaxSetpointLossS is the longest that the autopilot may be set to fly a dead station's last setpoint.
	MaxSetpointLossS float64 `toml:"max_setpoint_loss_s" range:"0.3,1"`

	// SigningKeyFile names the file with the secret, which thus stays out of logs.
	SigningKeyFile string `toml:"signing_key_file"`
	// Forward is the address of a ground station that watches.
	Forward string `toml:"forward"`
	// ForwardCommands lets that station command the autopilot too.
	ForwardCommands bool `toml:"forward_commands"`
}

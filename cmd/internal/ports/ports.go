// Package ports finds a computer's serial ports, learns without harm what
// answers on each, and says what to fix.
package ports

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"falconer/core/device"
	"falconer/core/profile"
	"falconer/drivers/link"
)

// RootVariable names a folder whose dev, proc and sys stand in for the system's.
const RootVariable = "FALCONER_SYSROOT"

// manner is how far a probe may go with a port.
type manner int

const (
	leave  manner = iota // it is not opened, since opening alone can reset or hang up a device
	listen               // nothing is written to it
	ask                  // if it is quiet, it gets a hello and a ping
)

// manners is keyed by a USB vendor, or vendor and product. All else is left alone.
var manners = map[string]manner{
	"2341": ask, "2a03": ask, // Arduino
	"0403:6014": ask, // the FT232H in the servos' U2D2 adapter
	// Makers of autopilots.
	"1209:5740": listen, "1209:5741": listen,
	"1b8c": listen, "26ac": listen, "2dae": listen, "3162": listen, "3163": listen, "3185": listen,
	// Adapters, which may as well lead to another computer's console.
	"0403": listen, "067b": listen, "10c4": listen, "1a86": listen,
}

// Port is one serial port and what was learnt of it.
type Port struct {
	path    string // with every symbolic link followed
	name    string // the best one to put in a profile
	product string // as its USB descriptor says
	manner  manner
	claims  []claim

	obstacle obstacle
	answer   answer
}

// claim is a profile's link to a port.
type claim struct {
	device device.Name
	path   string
	baud   int
}

// Survey lists the system's ports, those in the vehicle's profile and those
// that the user names, and probes them all at once, which takes up to 10 s.
func Survey(vehicle *profile.Profile, named []string) []*Port {
	root := cmp.Or(os.Getenv(RootVariable), "/")
	ports := list(root)
	include := func(name string) *Port {
		path := resolve(name)
		at := slices.IndexFunc(ports, func(p *Port) bool { return p.path == path })
		if at < 0 {
			at, ports = len(ports), append(ports, &Port{path: path, name: name})
		}
		ports[at].manner = ask
		return ports[at]
	}
	for _, connection := range vehicle.Connections() {
		if camera := vehicle.CameraNamed(connection.Name); camera != nil && camera.Captured() {
			continue // its path is a video's
		}
		if path, baud, isSerial := link.SerialDevice(*connection.Link); isSerial {
			port := include(path)
			port.claims = append(port.claims, claim{device: connection.Name, path: path, baud: baud})
		}
	}
	for _, path := range named {
		include(path)
	}

	users := findUsers(root)
	var probes sync.WaitGroup
	for _, port := range ports {
		port.obstacle = users.obstacleTo(port.path)
		if !port.obstacle.exists() && port.manner != leave {
			probes.Go(port.probe)
		}
	}
	probes.Wait()
	return ports
}

// list reads sysfs, and opens no device.
func list(root string) []*Port {
	byID, byPath := aliases(root, "by-id"), aliases(root, "by-path")
	class := filepath.Join(root, "sys/class/tty")
	entries, _ := os.ReadDir(class) // with no sysfs, only named ports are known
	var ports []*Port
	for _, entry := range entries {
		hardware, err := filepath.EvalSymlinks(filepath.Join(class, entry.Name(), "device"))
		const noUART = "0"
		if err != nil || attribute(filepath.Join(class, entry.Name()), "type") == noUART {
			continue // a virtual terminal, or a placeholder
		}
		node := filepath.Join(root, "dev", entry.Name())
		port := &Port{path: resolve(node), name: node}
		if usb, found := usbDevice(hardware); found {
			vendor := attribute(usb, "idVendor")
			id := vendor + ":" + attribute(usb, "idProduct")
			port.product = cmp.Or(attribute(usb, "product"), "USB "+id)
			port.manner = cmp.Or(manners[id], manners[vendor])
			port.name = cmp.Or(byID[port.path], node)
			if attribute(usb, "serial") == "" {
				// Two such adapters would share one name under by-id.
				port.name = cmp.Or(byPath[port.path], port.name)
			}
		}
		ports = append(ports, port)
	}
	return ports
}

// aliases maps devices to their names in a folder of /dev/serial.
func aliases(root, kind string) map[string]string {
	folder := filepath.Join(root, "dev/serial", kind)
	entries, _ := os.ReadDir(folder) // it exists only while a USB port does
	names := map[string]string{}
	for _, entry := range entries {
		alias := filepath.Join(folder, entry.Name())
		names[resolve(alias)] = alias
	}
	return names
}

// usbDevice finds the USB device above a port's folder in sysfs.
func usbDevice(folder string) (string, bool) {
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if attribute(folder, "idVendor") != "" {
			return folder, true
		}
	}
	return "", false
}

// attribute is empty for one that the device lacks.
func attribute(folder, name string) string {
	text, _ := os.ReadFile(filepath.Join(folder, name))
	return strings.TrimSpace(string(text))
}

// resolve keeps a path that leads nowhere, whose fault shows when it is used.
func resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

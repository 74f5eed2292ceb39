package webgpu

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// The programs that can run the host.
const (
	Chrome = "chrome"
	Deno   = "deno"
)

// Runtimes lists them.
var Runtimes = []string{Chrome, Deno}

// A launcher knows how to find and start one of the [Runtimes].
type launcher struct {
	setting   string          // the environment variable that names the program
	programs  func() []string // where to look otherwise
	install   string
	noAdapter string    // what to do if it has no adapter
	commands  []command // tried in turn until one finds an adapter
}

// A command returns the arguments and added environment with which a program
// loads the remote script from site, and keeps its files in dir, where it starts.
type command func(site *url.URL, dir string) (args, env []string)

var launchers = map[string]launcher{
	Chrome: {
		setting:   "CODEXGEN_CHROME",
		programs:  browsers,
		install:   "Chrome, Chromium or Edge",
		noAdapter: "use a newer Chrome, which has a software driver of its own",
		commands:  []command{chromeCommand(hardwareFlags()), chromeCommand(softwareFlags)},
	},
	Deno: {
		setting:   "CODEXGEN_DENO",
		programs:  func() []string { return []string{"deno"} },
		install:   "Deno 2",
		noAdapter: "install a Vulkan driver for the GPU, or Mesa's software driver, lavapipe",
		commands:  []command{denoCommand},
	},
}

// browsers lists where Chrome may be, and then Edge, which is Chromium too and comes with Windows.
func browsers() []string {
	return slices.Concat(
		[]string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome"},
		[]string{"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"},
		windowsInstalls("Google/Chrome/Application/chrome.exe"),
		[]string{"microsoft-edge", "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"},
		windowsInstalls("Microsoft/Edge/Application/msedge.exe"),
	)
}

// windowsInstalls returns the paths that a program has when it is installed for one user, or for all.
func windowsInstalls(program string) (paths []string) {
	for _, setting := range []string{"LocalAppData", "ProgramFiles", "ProgramFiles(x86)"} {
		if root := os.Getenv(setting); root != "" {
			paths = append(paths, filepath.Join(root, program))
		}
	}
	return paths
}

var errNotInstalled = errors.New("is not installed")

// Installed returns those of the [Runtimes] that can be found, or else what to install.
func Installed() (names []string, err error) {
	var missing []error
	for _, name := range Runtimes {
		if _, err := Find(name); errors.Is(err, errNotInstalled) {
			missing = append(missing, err)
		} else {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("WebGPU needs either Chrome or Deno\n%w", errors.Join(missing...))
	}
	return names, nil
}

// Find returns the path of one of the [Runtimes].
func Find(name string) (string, error) {
	l := launchers[name]
	if program := os.Getenv(l.setting); program != "" {
		path, err := exec.LookPath(program)
		if err != nil {
			return "", fmt.Errorf("%s names no program: %w", l.setting, err)
		}
		return filepath.Abs(path)
	}
	for _, program := range l.programs() {
		if path, err := exec.LookPath(program); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s %w: install %s, and put it on PATH or name it in %s", name, errNotInstalled, l.install, l.setting)
}

func denoCommand(site *url.URL, dir string) (args, env []string) {
	args = []string{
		"run", "--quiet", "--no-config", "--no-prompt", "--unstable-webgpu",
		"--allow-net=" + site.Host, "--allow-import=" + site.Host, site.JoinPath("remote.js").String(),
	}
	return args, []string{"DENO_DIR=" + dir, "DENO_NO_UPDATE_CHECK=1", "NO_COLOR=1", "NO_PROXY=" + site.Hostname()}
}

func chromeCommand(driver []string) command {
	return func(site *url.URL, dir string) (args, env []string) {
		args = slices.Concat(headlessFlags(), driver, []string{"--user-data-dir=" + dir, site.String()})
		return args, []string{"TMPDIR=."} // Chrome makes a socket there, whose path must be short.
	}
}

// ChromeFlags returns the flags for a headless Chrome with WebGPU on its own software driver.
func ChromeFlags() []string { return append(headlessFlags(), softwareFlags...) }

var softwareFlags = []string{"--use-webgpu-adapter=swiftshader"}

func hardwareFlags() []string {
	if runtime.GOOS == "linux" {
		return []string{"--enable-gpu", "--enable-features=Vulkan", "--use-angle=vulkan", "--disable-vulkan-surface"}
	}
	return []string{"--enable-gpu"}
}

// headlessFlags keep Chrome from reaching anything but this machine, and from giving up on a slow pass.
func headlessFlags() []string {
	flags := []string{
		"--headless", "--enable-unsafe-webgpu", "--enable-webgpu-developer-features",
		"--disable-gpu-watchdog", "--disable-dev-shm-usage", "--disable-breakpad", "--log-level=3",
		"--no-first-run", "--disable-extensions", "--password-store=basic", "--use-mock-keychain",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
	}
	if os.Geteuid() == 0 { // Chrome refuses to start its sandbox as root.
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

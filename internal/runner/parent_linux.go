package runner

import (
	"os/exec"
	"syscall"
)

// dieWithParent has the kernel end cmd even if this process is killed outright.
func dieWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}

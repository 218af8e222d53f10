package process

import "syscall"

// setParentDeathSignal kills the child if this process dies from SIGKILL, which allows no cleanup.
func setParentDeathSignal(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

//go:build !linux

package property

import "testing"

// underGuard has no guard pages here.
func underGuard(t *testing.T, trials []*trial) { agree(t, trials) }

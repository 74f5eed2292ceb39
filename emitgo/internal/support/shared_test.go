package support

import (
	"strings"
	"testing"
)

func TestAStoreOutsideSharedMemoryFails(t *testing.T) {
	shared := make([]int32, 2)
	store := func(i int64) (err error) {
		defer cxCatch(&err)
		cxStoreShared(shared, i, 1<<32+7)
		return nil
	}
	if err := store(1); err != nil || shared[1] != 7 {
		t.Errorf("error %v, words %v", err, shared)
	}
	for i, want := range map[int64]string{2: "as SharedWords", -1: "at most 65536", 1 << 32: "at most 65536"} {
		if err := store(i); err == nil || !strings.Contains(err.Error(), want) || shared[0] != 0 {
			t.Errorf("a store at %d gives %v, and words %v", i, err, shared)
		}
	}
}

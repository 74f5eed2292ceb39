package tile

import (
	"fmt"
	"hash/crc32"
)

// Mark returns the comment that makes the lines of Go after it those of a file, for profiles.
//
// Their numbers mean nothing, so no edit moves them. They start at a hash of key, because go tool cover takes
// all of a function for one file, and refuses two blocks in one place. Go counts lines up to 2^20.
func Mark(file, key string) string {
	return fmt.Sprintf("//line %s:%d\n", file, 1+crc32.ChecksumIEEE([]byte(key))%999_000)
}

package namer

import "regexp"

var (
	forbiddenInFile = regexp.MustCompile(`[\x00-\x1f<>:"/\\|?*]`)
	// Windows takes a file for a device by what stands before its first dot.
	device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³])( *(?:\.|$))`)
)

// File spells name as the stem of a file's name that Windows allows, as other systems do:
// What? becomes What_, and Aux becomes Aux_.
func File(name string) string {
	return device.ReplaceAllString(forbiddenInFile.ReplaceAllString(name, "_"), "${1}_${2}")
}

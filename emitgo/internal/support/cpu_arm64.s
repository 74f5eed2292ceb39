//go:build !purego

#include "go_asm.h"
#include "textflag.h"

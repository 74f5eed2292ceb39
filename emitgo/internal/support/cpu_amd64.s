//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func cxCPUID(leaf uint32) (eax, ebx, ecx uint32)
TEXT ·cxCPUID(SB), NOSPLIT, $0-20
	MOVL leaf+0(FP), AX
	XORL CX, CX
	CPUID
	MOVL AX, eax+8(FP)
	MOVL BX, ebx+12(FP)
	MOVL CX, ecx+16(FP)
	RET

// func cxXCR0() uint32
TEXT ·cxXCR0(SB), NOSPLIT, $0-4
	XORL CX, CX
	XGETBV
	MOVL AX, ret+0(FP)
	RET

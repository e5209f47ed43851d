#include "go_asm.h"
#include "textflag.h"

// BUCKETS leaves in out the buckets that allow each of 16 bytes, and moves the pointer past them.
#define BUCKETS(pointer, low, high, out) \
	VLD1.P 16(pointer), [out.B16];       \
	VUSHR  $4, out.B16, V9.B16;          \
	VAND   V6.B16, out.B16, out.B16;     \
	VTBL   out.B16, [low.B16], out.B16;  \
	VTBL   V9.B16, [high.B16], V9.B16;   \
	VAND   V9.B16, out.B16, out.B16

// func skipVectors(p *probes, data *byte, count int) int
TEXT ·skipVectors(SB), NOSPLIT, $0-32
	MOVD p+0(FP), R0
	MOVD data+8(FP), R1
	MOVD count+16(FP), R2

	MOVD   (probes_offsets+8)(R0), R3
	MOVD   (probes_offsets+16)(R0), R4
	ADD    R1, R3
	ADD    R1, R4
	VLD1.P 48(R0), [V0.B16, V1.B16, V2.B16]
	VLD1   (R0), [V3.B16, V4.B16, V5.B16]
	VMOVI  $15, V6.B16
	MOVD   ZR, R5
	SUB    $16, R2 // the last position that a vector can start at

loop:
	BUCKETS(R1, V0, V3, V7)
	BUCKETS(R3, V1, V4, V8)
	BUCKETS(R4, V2, V5, V10)
	VAND V8.B16, V7.B16, V7.B16
	VAND V10.B16, V7.B16, V7.B16
	VMOV V7.D[0], R6
	VMOV V7.D[1], R7
	CBNZ R6, found
	CBNZ R7, foundHigh
	ADD  $16, R5
	CMP  R2, R5
	BLE  loop
	B    done

foundHigh:
	ADD  $8, R5
	MOVD R7, R6

found:
	RBIT R6, R6
	CLZ  R6, R6
	ADD  R6>>3, R5

done:
	MOVD R5, ret+24(FP)
	RET

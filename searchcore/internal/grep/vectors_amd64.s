#include "go_asm.h"
#include "textflag.h"

// BUCKETS leaves in out the buckets that allow each of 32 bytes.
#define BUCKETS(bytes, low, high, out) \
	VMOVDQU bytes, out;     \
	VPSRLW  $4, out, Y9;    \
	VPAND   Y6, out, out;   \
	VPAND   Y6, Y9, Y9;     \
	VPSHUFB out, low, out;  \
	VPSHUFB Y9, high, Y9;   \
	VPAND   Y9, out, out

// func skipVectors(p *probes, data *byte, count int) int
TEXT ·skipVectors(SB), NOSPLIT, $0-32
	MOVQ p+0(FP), AX
	MOVQ data+8(FP), SI
	MOVQ count+16(FP), DX

	VBROADCASTI128 (probes_low+0)(AX), Y0
	VBROADCASTI128 (probes_low+16)(AX), Y1
	VBROADCASTI128 (probes_low+32)(AX), Y2
	VBROADCASTI128 (probes_high+0)(AX), Y3
	VBROADCASTI128 (probes_high+16)(AX), Y4
	VBROADCASTI128 (probes_high+32)(AX), Y5
	MOVQ           (probes_offsets+8)(AX), R8
	MOVQ           (probes_offsets+16)(AX), R9
	MOVQ           $15, CX
	VMOVQ          CX, X6
	VPBROADCASTB   X6, Y6
	MOVQ           SI, DI
	LEAQ           -32(SI)(DX*1), DX // the last position that a vector can start at

loop:
	BUCKETS((DI), Y0, Y3, Y7)
	BUCKETS((DI)(R8*1), Y1, Y4, Y8)
	BUCKETS((DI)(R9*1), Y2, Y5, Y10)
	VPAND  Y8, Y7, Y7
	VPTEST Y10, Y7
	JNZ    found
	ADDQ   $32, DI
	CMPQ   DI, DX
	JLS    loop
	JMP    done

found:
	VPAND     Y10, Y7, Y7
	VPXOR     Y8, Y8, Y8
	VPCMPEQB  Y8, Y7, Y7
	VPMOVMSKB Y7, CX
	NOTL      CX
	BSFL      CX, CX
	ADDQ      CX, DI

done:
	VZEROUPPER
	SUBQ SI, DI
	MOVQ DI, ret+24(FP)
	RET

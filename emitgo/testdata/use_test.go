package kernels_test

import (
	"context"
	"fmt"
	"math"

	"kernels"
)

func Example_entry() {
	ctx, words := context.Background(), make([]int32, 4)
	fmt.Println(kernels.RobotArm.Fill(ctx, 3, kernels.RobotArm_FillArgs{Outb: words, Value: 7}), words)
	fmt.Println(kernels.RobotArm.Fill(ctx, -1, kernels.RobotArm_FillArgs{}))
	fmt.Println(kernels.RobotArm.Fill(ctx, 3, kernels.RobotArm_FillArgs{Value: 7}))
	fmt.Println(kernels.RobotArm.Fill(kernels.Codexgen_WithWorkers(ctx, 1), 0, kernels.RobotArm_FillArgs{}))
	fmt.Println(kernels.RobotArm.MoveStep(ctx, 2, kernels.RobotArm_MoveStepArgs{Inb: words[:3], Outb: words[2:]}))
	fmt.Println(kernels.DepthTest.Shade(ctx, 4, kernels.DepthTest_ShadeArgs{Outb: words, Workgroup: 3}), words)
	// Output:
	// <nil> [7 7 7 0]
	// RobotArm.Fill: -1 threads is out of range (0 to 2147483647)
	// RobotArm.Fill: buffer Outb is nil
	// <nil>
	// RobotArm.MoveStep: buffers Inb and Outb overlap
	// <nil> [0 1 5 0]
}

func Example_demo() {
	demo := kernels.RobotArm_NewDemo()
	demo.Uniforms.MoveStep.Pull = 0
	for range 4 {
		fmt.Println(demo.Step(context.Background()), demo.Buffers.B)
	}
	fmt.Println(demo.Image().At(0, 0), math.Float32frombits(uint32(demo.Buffers.C[3])))
	// Output:
	// <nil> [1005 7 8 9]
	// <nil> [1011 13 14 15]
	// <nil> [1018 20 21 22]
	// <nil> [1023 25 26 27]
	// {0 3 255 255} 0.1
}

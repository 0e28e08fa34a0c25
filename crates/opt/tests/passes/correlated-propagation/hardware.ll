; RUN: cvp

define ptx_kernel void @index_is_below_size() {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %other_size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %grid = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %a = icmp ult i32 %tid, %size
  %b = icmp sgt i32 %grid, %block
  %other_axis = icmp ult i32 %tid, %other_size
  call void @use(i1 %a, i1 %b, i1 %other_axis) ; CHECK: @use(i1 true, i1 true, i1 %other_axis)
  ret void
}

define ptx_kernel void @limits() {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %a = icmp uge i32 %x, 1024
  %b = icmp ult i32 %z, 64
  %last = icmp uge i32 %x, 1023
  call void @use(i1 %a, i1 %b, i1 %last) ; CHECK: @use(i1 false, i1 true, i1 %last)
  ret void
}

define ptx_kernel void @launch_bound_is_only_a_maximum() "nvvm.maxntid"="256" {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %a = icmp ult i32 %tid, 256
  %last = icmp ult i32 %tid, 255
  %exact = icmp eq i32 %size, 256
  call void @use(i1 %a, i1 %last, i1 %exact) ; CHECK: @use(i1 true, i1 %last, i1 %exact)
  ret void
}

define ptx_kernel void @tested_block_size() {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %warp = udiv i32 %tid, 32
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %is_256 = icmp eq i32 %size, 256
  br i1 %is_256, label %known, label %done
known:
  %a = icmp ult i32 %tid, 256
  %b = icmp ult i32 %warp, 8
  %last = icmp ult i32 %warp, 7
  call void @use(i1 %a, i1 %b, i1 %last) ; CHECK: @use(i1 true, i1 true, i1 %last)
  br label %done
done:
  ret void
}

@tile = internal addrspace(3) global [64 x i8] undef, align 4

define ptx_kernel void @rule_4_what_may_be_null(ptr %optional) {
  %own = alloca i32
  %local = icmp eq ptr %own, null
  %parameter = icmp eq ptr %optional, null
  %shared = icmp eq ptr addrspace(3) @tile, null
  call void @use(i1 %local, i1 %parameter, i1 %shared) ; CHECK: @use(i1 false, i1 %parameter, i1 %shared)
  ret void
}

define i32 @rule_2_another_lane_has_another_range(i32 %x) {
  %other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %x, i32 16, i32 31)
  %low = icmp ult i32 %x, 16
  br i1 %low, label %known, label %done
known:
  %half = udiv i32 %other, 16
  ret i32 %half               ; CHECK: ret i32 %half
done:
  ret i32 0
}

declare void @use(i1, i1, i1)

; What is known of one read of `threadIdx.x` under a test says nothing of a read elsewhere.
define ptx_kernel void @each_read_has_its_own_range(ptr %p, i32 %n) {
entry:
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %is_small = icmp ule i32 %size, 32
  br i1 %is_small, label %small, label %large
small:
  %first = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %below_first = icmp ult i32 %n, %first
  br i1 %below_first, label %small.inside, label %done
small.inside:
  %certain = icmp ult i32 %n, 32
  store i1 %certain, ptr %p      ; CHECK: store i1 true
  br label %done
large:
  %second = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %below_second = icmp ult i32 %n, %second
  br i1 %below_second, label %large.inside, label %done
large.inside:
  %open = icmp ult i32 %n, 32
  store i1 %open, ptr %p         ; CHECK: store i1 %open
  br label %done
done:
  ret void
}

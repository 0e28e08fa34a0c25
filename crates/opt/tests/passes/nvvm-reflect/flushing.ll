; RUN: nvvm-reflect

@ftz = internal addrspace(1) constant [11 x i8] c"__CUDA_FTZ\00"

define i32 @flushes() "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %answer = call i32 @llvm.nvvm.reflect(ptr addrspacecast (ptr addrspace(1) @ftz to ptr))
  ret i32 %answer ; CHECK: ret i32 1
}

define i32 @keeps_denormals() {
  %answer = call i32 @llvm.nvvm.reflect(ptr addrspacecast (ptr addrspace(1) @ftz to ptr))
  ret i32 %answer ; CHECK: ret i32 0
}

declare i32 @other_function(ptr)
define i32 @no_question() {
  %answer = call i32 @other_function(ptr addrspacecast (ptr addrspace(1) @ftz to ptr))
  ret i32 %answer ; CHECK: ret i32 %answer
}

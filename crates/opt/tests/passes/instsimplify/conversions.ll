; RUN: instsimplify
declare void @shorts(i16, i16)
declare void @byte(i8)
declare void @ints(i32, i32)
declare void @floats(float, float)
declare void @pointers(ptr, ptr)
declare void @long(i64)
declare void @huge(i128)
declare void @shared_pointer(ptr addrspace(3))
declare void @global_pointer(ptr addrspace(1))
declare void @bools(i1, i1)
declare void @bool(i1)

define void @widened_and_back(i16 %x) {
  %unsigned = zext i16 %x to i32
  %signed = sext i16 %x to i32
  %a = trunc i32 %unsigned to i16
  %b = trunc i32 %signed to i16
  %shorter = trunc i32 %signed to i8
  call void @shorts(i16 %a, i16 %b) ; CHECK: @shorts(i16 %x, i16 %x)
  call void @byte(i8 %shorter) ; CHECK: @byte(i8 %shorter)
  ret void
}

define void @narrowed_and_back(i32 %x) {
  %unsigned = trunc nuw i32 %x to i16
  %signed = trunc nsw i32 %x to i16
  %a = zext i16 %unsigned to i32
  %b = sext i16 %unsigned to i32
  %c = sext i16 %signed to i32
  %d = zext i16 %signed to i32
  call void @ints(i32 %a, i32 %b) ; CHECK: @ints(i32 %x, i32 %b)
  call void @ints(i32 %c, i32 %d) ; CHECK: @ints(i32 %x, i32 %d)
  ret void
}

define void @float_round_trips(float %x) {
  %bits = bitcast float %x to i32
  %same_bits = bitcast i32 %bits to float
  %number = sitofp i32 %bits to float
  %wide = fpext float %x to double
  %narrow = fptrunc float %x to half
  %exact = fptrunc double %wide to float
  %rounded = fpext half %narrow to float
  call void @floats(float %same_bits, float %number) ; CHECK: @floats(float %x, float %number)
  call void @floats(float %exact, float %rounded) ; CHECK: @floats(float %x, float %rounded)
  ret void
}

define void @pointer_as_integer(ptr %p) {
  %whole = ptrtoint ptr %p to i64
  %half = ptrtoint ptr %p to i32
  %a = inttoptr i64 %whole to ptr
  %b = inttoptr i32 %half to ptr
  call void @pointers(ptr %a, ptr %b) ; CHECK: @pointers(ptr %p, ptr %b)
  ret void
}

define void @integer_as_pointer(i64 %fits, i128 %too_wide) {
  %p = inttoptr i64 %fits to ptr
  %q = inttoptr i128 %too_wide to ptr
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i128
  call void @long(i64 %a) ; CHECK: @long(i64 %fits)
  call void @huge(i128 %b) ; CHECK: @huge(i128 %b)
  ret void
}

define void @spaces(ptr addrspace(3) %p) {
  %generic = addrspacecast ptr addrspace(3) %p to ptr
  %back = addrspacecast ptr %generic to ptr addrspace(3)
  %elsewhere = addrspacecast ptr %generic to ptr addrspace(1)
  call void @shared_pointer(ptr addrspace(3) %back) ; CHECK: @shared_pointer(ptr addrspace(3) %p)
  call void @global_pointer(ptr addrspace(1) %elsewhere) ; CHECK: @global_pointer(ptr addrspace(1) %elsewhere)
  ret void
}

; A global pointer may be null, which is in no space.
define void @rule_4_which_space(ptr addrspace(3) %shared, ptr addrspace(1) %global, ptr %unknown) {
  %s = addrspacecast ptr addrspace(3) %shared to ptr
  %g = addrspacecast ptr addrspace(1) %global to ptr
  %a = call i1 @llvm.nvvm.isspacep.shared(ptr %s)
  %b = call i1 @llvm.nvvm.isspacep.global(ptr %s)
  %c = call i1 @llvm.nvvm.isspacep.shared(ptr %g)
  %d = call i1 @llvm.nvvm.isspacep.global(ptr %g)
  %e = call i1 @llvm.nvvm.isspacep.shared(ptr %unknown)
  call void @bools(i1 %a, i1 %b) ; CHECK: @bools(i1 true, i1 false)
  call void @bools(i1 %c, i1 %d) ; CHECK: @bools(i1 false, i1 %d)
  call void @bool(i1 %e) ; CHECK: @bool(i1 %e)
  ret void
}

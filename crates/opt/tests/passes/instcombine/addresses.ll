; RUN: instcombine
declare void @pointers(ptr, ptr)
declare void @pointer(ptr)
declare void @longs(i64, i64)
declare void @long(i64)
declare void @bools(i1, i1)

define void @constant_offsets(ptr %p, i64 %i) {
  %needed = getelementptr inbounds i8, ptr %p, i64 8
  %inside = getelementptr inbounds i8, ptr %needed, i64 4 ; CHECK: %inside = getelementptr inbounds i8, ptr %p, i64 12
  %anywhere = getelementptr i8, ptr %needed, i64 4 ; CHECK: %anywhere = getelementptr i8, ptr %p, i64 12
  %kept = getelementptr i8, ptr %needed, i64 %i ; CHECK: %kept = getelementptr i8, ptr %needed, i64 %i
  call void @pointers(ptr %inside, ptr %anywhere)
  call void @pointers(ptr %kept, ptr %needed)
  ret void
}

; A variable offset could be the distance to another object.
define void @offset_in_integers(ptr %p, i64 %distance, ptr addrspace(3) %shared) {
  %address = ptrtoint ptr %p to i64
  %near = add i64 %address, 16
  %field = inttoptr i64 %near to ptr ; CHECK: %field = getelementptr i8, ptr %p, i64 16
  %far = add i64 %address, %distance
  %elsewhere = inttoptr i64 %far to ptr ; CHECK: %elsewhere = inttoptr i64 %far to ptr
  %in_shared = ptrtoint ptr addrspace(3) %shared to i64
  %next = add i64 %in_shared, 16
  %other_space = inttoptr i64 %next to ptr ; CHECK: %other_space = inttoptr i64 %next to ptr
  call void @pointers(ptr %field, ptr %elsewhere)
  call void @pointer(ptr %other_space)
  ret void
}

define void @differences(ptr %p, ptr %q, i64 %i, i64 %j) {
  %at_i = getelementptr i8, ptr %p, i64 %i
  %at_j = getelementptr i8, ptr %p, i64 %j
  %in_q = getelementptr i8, ptr %q, i64 %j
  %start = ptrtoint ptr %p to i64
  %a = ptrtoint ptr %at_i to i64
  %b = ptrtoint ptr %at_j to i64
  %c = ptrtoint ptr %in_q to i64
  %between = sub i64 %a, %b ; CHECK: %between = sub i64 %i, %j
  %backwards = sub i64 %start, %b ; CHECK: %backwards = sub i64 0, %j
  %two_objects = sub i64 %a, %c ; CHECK: %two_objects = sub i64 %a, %c
  call void @longs(i64 %between, i64 %backwards)
  call void @long(i64 %two_objects)
  ret void
}

define void @comparisons(ptr addrspace(3) %p, i64 %i, i64 %j) {
  %at_i = getelementptr inbounds i8, ptr addrspace(3) %p, i64 %i
  %at_j = getelementptr inbounds i8, ptr addrspace(3) %p, i64 %j
  %a = addrspacecast ptr addrspace(3) %at_i to ptr
  %b = addrspacecast ptr addrspace(3) %at_j to ptr
  %same = icmp eq ptr %a, %b ; CHECK: %same = icmp eq i64 %i, %j
  %signed = icmp slt ptr %a, %b ; CHECK: %signed = icmp slt ptr %a, %b
  call void @bools(i1 %same, i1 %signed)
  ret void
}

declare void @callee(i32)
define void @call_through_a_known_pointer(ptr %unknown) {
  %known = select i1 true, ptr @callee, ptr %unknown
  call void %known(i32 1) ; CHECK: call void @callee(i32 1)
  call void %unknown(i32 2) ; CHECK: call void %unknown(i32 2)
  call void %known(i64 3) ; CHECK: (i64 3)
  ret void
}

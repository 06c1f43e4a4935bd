target datalayout = "e-p270:32:32-i64:64-f80:128-n8:16:32:64"
%pair = type { i32, [2 x float] }
%0 = type <{ i8, %pair }>
@table = internal global [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 16
@text = constant [3 x i8] c"a\0A\00"
@other = alias i32, ptr @table
declare i32 @print(ptr, ...)

define <8 x float> @vectors(<8 x float> %f, <8 x i32> %i, <16 x i8> %b, <8 x i1> %m, <8 x ptr> %ps, ptr %p) #0 {
  %product = mul nsw <8 x i32> %i, splat (i32 8)
  %quotient = sdiv <16 x i8> %b, %b
  %sum = fadd fast <8 x float> %f, splat (float 1.5)
  %less = icmp ult <8 x i32> %i, zeroinitializer
  %chosen = select <8 x i1> %less, <8 x float> %f, <8 x float> %sum
  %narrow = trunc <8 x i32> %i to <8 x i16>
  %real = uitofp <8 x i16> %narrow to <8 x double>
  %one = extractelement <16 x i8> %b, i32 9
  %again = insertelement <16 x i8> %b, i8 %one, i32 3
  %some = shufflevector <8 x i32> %i, <8 x i32> %product, <3 x i32> <i32 9, i32 poison, i32 2>
  %twice = shufflevector <2 x i64> <i64 1, i64 2>, <2 x i64> poison, <4 x i32> <i32 0, i32 0, i32 1, i32 1>
  store <3 x i32> %some, ptr %p, align 4
  %masked = call <8 x i32> @llvm.masked.load.v8i32.p0(ptr %p, i32 4, <8 x i1> %m, <8 x i32> poison)
  %gathered = call <8 x float> @llvm.masked.gather(<8 x ptr> align 4 %ps, <8 x i1> %m, <8 x float> %f)
  %total = call float @llvm.vector.reduce.fadd(float 0x3FF0000000000000, <8 x float> %f)
  %most = call i8 @llvm.vector.reduce.umax(<16 x i8> %b)
  %rotated = call <8 x i32> @llvm.fshl(<8 x i32> %i, <8 x i32> %i, <8 x i32> %masked)
  %clamped = call <8 x i32> @llvm.sadd.sat(<8 x i32> %i, <8 x i32> %rotated)
  %part = call <4 x i32> @llvm.vector.extract(<8 x i32> %i, i64 4)
  ret <8 x float> %chosen
}

define i32 @scalars(i32, ptr %p) personality ptr @print {
entry:
  %slot = alloca %0
  call void @llvm.lifetime.start.p0(i64 13, ptr %slot)
  %field = getelementptr inbounds %pair, ptr %p, i32 %0, i32 1, i64 1
  %whole = load %pair, ptr %p, !tbaa !0
  %first = extractvalue %pair %whole, 0
  store i64 add (i64 ptrtoint (ptr getelementptr (i32, ptr @table, i64 1) to i64), i64 1), ptr %p
  store <2 x float> bitcast (<2 x i32> <i32 1, i32 2> to <2 x float>), ptr %p
  store i8 extractelement (<2 x i8> shufflevector (<1 x i8> <i8 1>, <1 x i8> poison, <2 x i32> zeroinitializer), i32 1), ptr %p
  %old = cmpxchg weak ptr %p, i32 %0, i32 1 syncscope("singlethread") acq_rel monotonic
  switch i32 %first, label %calls [ i32 1, label %done ]
calls:
  %printed = invoke i32 (ptr, ...) @print(ptr nonnull @text, i32 range(i32 0, 9) %0) [ "deopt"(i32 1) ] to label %done unwind label %failed
failed:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null
  resume { ptr, i32 } %caught
done:
  %result = phi i32 [ %printed, %calls ], [ 0, %entry ]
  ret i32 %result
}

attributes #0 = { nounwind memory(argmem: readwrite) "target-features"="+sse2" "prefer-vector-width"="256" }
!0 = !{!1, !1, i64 0}
!1 = distinct !{!"int", !DIExpression(DW_OP_deref)}

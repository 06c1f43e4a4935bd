# The entries whose instructions exist only outside 64-bit mode.

aaa
aad $2
aam $2
arpl %cx, (%edi)
bound %cx, (%edi)
calll *(%edi)
calll *%ecx
daa
das
salc
decl %ecx
incw %cx
incl %ecx
into
jcxz label
leave
popl %ecx
popal
popfl
popl %ss
pushal
pushl %cs
pushfl
retl

// What a Direct3D program includes.
#include <windows.h>

#include <d3d11.h>
#include <windowsx.h>

// Microsoft's rpcndr.h has this too, where MinGW's keeps it for resource scripts.
#define small char

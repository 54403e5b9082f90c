// For shaders that draw MizzleActor.Mesh. Include your pipeline's own header first: UnityCG.cginc or URP's Core.hlsl.

#ifndef MIZZLE_UNITY_INCLUDED
#define MIZZLE_UNITY_INCLUDED

#include "mizzle_impostors.hlsl"

// One of a particle's four vertices, which differ only in the corner.
struct MizzleVertex
{
    float4 sphere : POSITION; // The centre in the world, and the drawn radius.
    float3 corner : NORMAL;
    float4 color : COLOR; // Linear.
    float4 t0 : TEXCOORD0; // The ellipsoid's unit axes, each with its semi-axis length.
    float4 t1 : TEXCOORD1;
    float4 t2 : TEXCOORD2;
};

// The camera that Unity is drawing with, for the functions of mizzle_impostors.hlsl.
MizzleCamera mizzle_unity_camera()
{
#if UNITY_REVERSED_Z
    return mizzle_camera(transpose(UNITY_MATRIX_V), transpose(UNITY_MATRIX_P), true);
#else
    return mizzle_camera(transpose(UNITY_MATRIX_V), transpose(UNITY_MATRIX_P), false);
#endif
}

#endif

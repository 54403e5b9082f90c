// Unity's conventions on Vulkan hold throughout: +Y in clip space is the first row, and the far plane has depth 0.

Texture2D<float4> _MizzleColor;
Texture2D<float> _MizzleDepth;
Texture2D<float> _MizzleSceneDepth;
TextureCube<float4> _MizzleCube;
SamplerState sampler_point_clamp;
SamplerState sampler_linear_clamp;
float4 _MizzleCubeDecode;
float _MizzleCubeFace;

struct Varyings
{
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
};

// One triangle over the target, whose uv names the same texel in a texture of any size.
Varyings Cover(uint index : SV_VertexID)
{
    Varyings result;
    result.uv = float2((index << 1) & 2, index & 2);
    result.position = float4(2 * result.uv.x - 1, 1 - 2 * result.uv.y, 0.5, 1);
    return result;
}

// A gamma project's targets hold encoded colour, and Mizzle shades in linear.
float3 ToLinear(float3 color)
{
#ifdef UNITY_COLORSPACE_GAMMA
    return lerp(color / 12.92, pow((max(color, 0) + 0.055) / 1.055, 2.4), step(0.04045, color));
#else
    return color;
#endif
}

float3 FromLinear(float3 color)
{
#ifdef UNITY_COLORSPACE_GAMMA
    return lerp(color * 12.92, 1.055 * pow(max(color, 0), 1 / 2.4) - 0.055, step(0.0031308, color));
#else
    return color;
#endif
}

float4 ColorIn(Varyings input) : SV_Target
{
    float4 color = _MizzleColor.SampleLevel(sampler_point_clamp, input.uv, 0);
    return float4(ToLinear(color.rgb), color.a);
}

float4 ColorOut(Varyings input) : SV_Target
{
    float4 color = _MizzleColor.SampleLevel(sampler_point_clamp, input.uv, 0);
    return float4(FromLinear(color.rgb), color.a);
}

float DepthIn(Varyings input) : SV_Depth
{
    return _MizzleSceneDepth.SampleLevel(sampler_point_clamp, input.uv, 0);
}

// Leaves every sample of a pixel that has only the scene.
float DepthOut(Varyings input) : SV_Depth
{
    float depth = _MizzleDepth.SampleLevel(sampler_point_clamp, input.uv, 0);
    if (depth <= DepthIn(input))
        discard;
    return depth;
}

float4 ImpostorsOut(Varyings input, out float depth : SV_Depth) : SV_Target
{
    depth = _MizzleDepth.SampleLevel(sampler_point_clamp, input.uv, 0);
    if (depth == 0)
        discard;
    return ColorOut(input);
}

// Each texel reads the direction that Vulkan gives it, so the copy is the same cube whichever way Unity holds it.
float4 CubeIn(Varyings input) : SV_Target
{
    float2 at = 2 * input.uv - 1;
    float3 directions[6] =
    {
        float3(1, -at.y, -at.x), float3(-1, -at.y, at.x),
        float3(at.x, 1, at.y), float3(at.x, -1, -at.y),
        float3(at.x, -at.y, 1), float3(-at.x, -at.y, -1)
    };
    float4 encoded = _MizzleCube.SampleLevel(sampler_linear_clamp, directions[(int)_MizzleCubeFace], 0);
    float alpha = max(lerp(1, encoded.a, _MizzleCubeDecode.w), 1e-6);
    return float4(ToLinear(_MizzleCubeDecode.x * pow(alpha, _MizzleCubeDecode.y) * encoded.rgb), 1);
}

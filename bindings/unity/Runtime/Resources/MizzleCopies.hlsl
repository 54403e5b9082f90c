// Unity's conventions on Vulkan hold throughout: +Y in clip space is the first row, and the far plane has depth 0.

Texture2D<float4> _MizzleColor;
Texture2D<float> _MizzleDepth;
TextureCube<float4> _MizzleCube;
SamplerState sampler_point_clamp;
SamplerState sampler_linear_clamp;
float4 _MizzleCubeDecode;
float _MizzleDepthScale;
float _MizzleSlice;

#ifdef MIZZLE_SLICES
Texture2DArray<float4> _MizzleSceneColor;
Texture2DArray<float> _MizzleSceneDepth;
#define IN_SCENE(uv) float3(uv, _MizzleSlice)
#else
Texture2D<float4> _MizzleSceneColor;
Texture2D<float> _MizzleSceneDepth;
#define IN_SCENE(uv) uv
#endif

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

float SceneDepth(Varyings input)
{
    return _MizzleSceneDepth.SampleLevel(sampler_point_clamp, IN_SCENE(input.uv), 0);
}

float4 ColorIn(Varyings input) : SV_Target
{
    float4 color = _MizzleSceneColor.SampleLevel(sampler_point_clamp, IN_SCENE(input.uv), 0);
    return float4(ToLinear(color.rgb), color.a);
}

float4 ColorOut(Varyings input) : SV_Target
{
    float4 color = _MizzleColor.SampleLevel(sampler_point_clamp, input.uv, 0);
    return float4(FromLinear(color.rgb), color.a);
}

float DepthIn(Varyings input) : SV_Depth
{
    return saturate(_MizzleDepthScale * SceneDepth(input));
}

// Leaves every sample of a pixel that has only the scene.
float DepthOut(Varyings input) : SV_Depth
{
    float depth = _MizzleDepth.SampleLevel(sampler_point_clamp, input.uv, 0);
    if (depth <= SceneDepth(input))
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
    float4 encoded = _MizzleCube.SampleLevel(sampler_linear_clamp, directions[(int)_MizzleSlice], 0);
    float alpha = max(lerp(1, encoded.a, _MizzleCubeDecode.w), 1e-6);
    return float4(ToLinear(_MizzleCubeDecode.x * pow(alpha, _MizzleCubeDecode.y) * encoded.rgb), 1);
}

// Impostors are drawn without the scene, so their motion keeps their depth in blue. The plugin leaves fluid's at 0.
float4 MotionDepth(Varyings input) : SV_Target
{
    return _MizzleDepth.SampleLevel(sampler_point_clamp, input.uv, 0);
}

// The margin is for blue's half precision.
float4 MotionOut(Varyings input) : SV_Target
{
    float4 motion = _MizzleColor.SampleLevel(sampler_point_clamp, input.uv, 0);
    if (motion.a == 0 || (motion.b > 0 && motion.b * 1.002 < SceneDepth(input)))
        discard;
    return float4(motion.xy, 0, 0);
}

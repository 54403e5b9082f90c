using System;
using System.Linq;
using Unity.Collections;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;

namespace UnityEngine
{
    // Runtime/Export/Graphics/GraphicsEnums.cs
    public enum TextureFormat { RGBA32 = 4 }
    public enum RenderTextureFormat { ARGB32 = 0, Depth = 1, ARGBHalf = 2 }
    public enum RenderTextureReadWrite { Default, Linear, sRGB }
    public enum FilterMode { Point }
    public enum CubemapFace { Unknown = -1, PositiveX }
    public enum MeshTopology { Triangles }

    // Runtime/Export/Graphics/Texture.bindings.cs and Texture.cs
    public class Texture : Object
    {
        /// <summary>Four bytes a pixel, with the bottom row first.</summary>
        internal byte[] Pixels;
        internal IntPtr Pointer;
        public virtual int width { get; set; }
        public virtual int height { get; set; }
        public virtual TextureDimension dimension { get; set; } = TextureDimension.Tex2D;
        public uint updateCount { get; internal set; }
        public bool isDataSRGB { get; internal set; }
        public IntPtr GetNativeTexturePtr() => Pointer;
    }
    public sealed class Texture2D : Texture
    {
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain, bool linear) =>
            (this.width, this.height, isDataSRGB) = (width, height, !linear);
        public void ReadPixels(Rect source, int destX, int destY, bool recalculateMipMaps) =>
            Pixels = RenderTexture.active.Pixels;
        public NativeArray<T> GetRawTextureData<T>() where T : struct =>
            new NativeArray<T>(Pixels.Cast<T>().ToArray(), Allocator.Persistent);
    }
    public class RenderTexture : Texture
    {
        public RenderTexture(int width, int height, GraphicsFormat colorFormat, GraphicsFormat depthStencilFormat) =>
            (this.width, this.height, format) = (width, height, colorFormat == GraphicsFormat.None
                ? RenderTextureFormat.Depth
                : RenderTextureFormat.ARGBHalf);
        public static RenderTexture active { get; set; }
        public RenderTextureFormat format { get; set; }
        public bool useMipMap { get; set; }
        public bool autoGenerateMips { get; set; }
        public bool enableRandomWrite { get; set; }
        public static RenderTexture GetTemporary(
            int width, int height, int depthBuffer, RenderTextureFormat format, RenderTextureReadWrite readWrite) =>
            new RenderTexture(width, height, GraphicsFormat.R16G16B16A16_SFloat, GraphicsFormat.None);
        public static void ReleaseTemporary(RenderTexture temp) => Destroy(temp);
        public bool Create() => (Pointer = Graphics.Device.Create(this)) != IntPtr.Zero;
        public bool IsCreated() => Pointer != IntPtr.Zero;
        public void Release() => Pointer = IntPtr.Zero;
        public IntPtr GetNativeDepthBufferPtr() => Pointer;
    }

    // Runtime/Export/Graphics/GraphicsBuffer.bindings.cs
    public sealed class GraphicsBuffer
    {
        internal IntPtr Pointer;
        public int stride { get; internal set; }
        public bool IsValid() => Pointer != IntPtr.Zero;
        public void Release() => Pointer = IntPtr.Zero;
        public IntPtr GetNativeBufferPtr() => IsValid() ? Pointer : throw new ArgumentNullException();
    }

    // Runtime/Export/Shaders/Shader.bindings.cs and Material.bindings.cs
    public sealed class Shader : Object
    {
        public static int PropertyToID(string name) => name.GetHashCode();
        public static Shader Find(string name) => new Shader();
    }
    public class Material : Object
    {
        internal string Keyword;
        public Material(Shader shader) { }
        public void EnableKeyword(string keyword) => Keyword = keyword;
    }

    // Runtime/Export/Graphics/Mesh.cs and Mesh.bindings.cs
    public sealed class Mesh : Object
    {
        internal Array Vertices, Indices;
        internal int VertexSize, VertexRoom, IndexRoom;
        internal SubMeshDescriptor SubMesh;
        public Bounds bounds { get; set; }
        public int subMeshCount { get; set; }
        public void MarkDynamic() { }
        public void SetVertexBufferParams(int vertexCount, params VertexAttributeDescriptor[] attributes) =>
            (VertexRoom, VertexSize) = (vertexCount, attributes.Sum(attribute => 4 * attribute.Dimension));
        public void SetIndexBufferParams(int indexCount, IndexFormat format) => IndexRoom = indexCount;
        public void SetVertexBufferData<T>(T[] data, int dataStart, int meshBufferStart, int count, int stream = 0,
            MeshUpdateFlags flags = MeshUpdateFlags.Default) where T : struct =>
            Vertices = count <= VertexRoom ? data.Take(count).ToArray() : throw new ArgumentOutOfRangeException();
        public void SetIndexBufferData<T>(T[] data, int dataStart, int meshBufferStart, int count,
            MeshUpdateFlags flags = MeshUpdateFlags.Default) where T : struct =>
            Indices = count <= IndexRoom ? data.Take(count).ToArray() : throw new ArgumentOutOfRangeException();
        public void SetSubMesh(int index, SubMeshDescriptor desc, MeshUpdateFlags flags = MeshUpdateFlags.Default) =>
            SubMesh = desc;
    }
}

namespace UnityEngine.Experimental.Rendering
{
    // Runtime/Export/Graphics/GraphicsEnums.cs
    public enum GraphicsFormat { None = 0, R16G16B16A16_SFloat = 48, D32_SFloat = 93 }
}

namespace UnityEngine.Rendering
{
    // Runtime/Export/Graphics/GraphicsEnums.cs
    public enum TextureDimension { Tex2D = 2, Cube = 4, Tex2DArray = 5 }
    public enum IndexFormat { UInt16, UInt32 }
    public enum VertexAttribute { Position, Normal, Tangent, Color, TexCoord0, TexCoord1, TexCoord2 }
    public enum VertexAttributeFormat { Float32 }
    [Flags] public enum MeshUpdateFlags { Default = 0, DontValidateIndices = 1, DontRecalculateBounds = 8 }

    // Runtime/Export/Graphics/GraphicsEnums.cs
    public struct VertexAttributeDescriptor
    {
        internal int Dimension;
        public VertexAttributeDescriptor(
            VertexAttribute attribute = VertexAttribute.Position, VertexAttributeFormat format =
            VertexAttributeFormat.Float32, int dimension = 3, int stream = 0) => Dimension = dimension;
    }
    public struct SubMeshDescriptor
    {
        public SubMeshDescriptor(int indexStart, int indexCount,
            MeshTopology topology = MeshTopology.Triangles) : this() => this.indexCount = indexCount;
        public int indexCount { get; set; }
        public int vertexCount { get; set; }
        public Bounds bounds { get; set; }
    }
}

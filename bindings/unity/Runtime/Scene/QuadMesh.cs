using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>An actor's quads as a mesh of Unity's, which takes Mizzle's vertices as they are.</summary>
    internal sealed class QuadMesh : IDisposable
    {
        private const MeshUpdateFlags Unchecked =
            MeshUpdateFlags.DontValidateIndices | MeshUpdateFlags.DontRecalculateBounds;

        private static readonly VertexAttributeDescriptor[] Layout =
        {
            new VertexAttributeDescriptor(VertexAttribute.Position, VertexAttributeFormat.Float32, 4),
            new VertexAttributeDescriptor(VertexAttribute.Normal, VertexAttributeFormat.Float32, 3),
            new VertexAttributeDescriptor(VertexAttribute.Color, VertexAttributeFormat.Float32, 4),
            new VertexAttributeDescriptor(VertexAttribute.TexCoord0, VertexAttributeFormat.Float32, 4),
            new VertexAttributeDescriptor(VertexAttribute.TexCoord1, VertexAttributeFormat.Float32, 4),
            new VertexAttributeDescriptor(VertexAttribute.TexCoord2, VertexAttributeFormat.Float32, 4),
        };

        private MeshVertex[] vertices = Array.Empty<MeshVertex>();
        private uint[] indices = Array.Empty<uint>();
        private uint indicesWritten;

        public QuadMesh()
        {
            Mesh.MarkDynamic();
#if UNITY_EDITOR
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += Dispose;
#endif
        }

        public Mesh Mesh { get; } = new Mesh { name = "Mizzle quads", hideFlags = HideFlags.HideAndDontSave };

        /// <summary>Takes the actor's particles as of the last commit, or none for a null actor.</summary>
        public void Fill(Actor actor)
        {
            if (Mesh == null)
                return;
            MeshCounts counts = actor?.CountMesh() ?? default;
            if (counts.Vertices > vertices.Length)
                Grow(Math.Max((int)counts.Vertices, 2 * vertices.Length));
            if (vertices.Length == 0)
                return;
            if (counts.Vertices > 0)
            {
                // Indices depend only on the count, so the longest list serves every frame.
                bool needsIndices = counts.Indices > indicesWritten;
                actor.WriteMesh(vertices, needsIndices ? indices : null);
                Mesh.SetVertexBufferData(vertices, 0, 0, (int)counts.Vertices, 0, Unchecked);
                if (needsIndices)
                    Mesh.SetIndexBufferData(indices, 0, 0, (int)(indicesWritten = counts.Indices), Unchecked);
            }
            Bounds bounds = BoundsOf((int)counts.Vertices);
            var part = new SubMeshDescriptor(0, (int)counts.Indices);
            (part.vertexCount, part.bounds) = ((int)counts.Vertices, bounds);
            Mesh.SetSubMesh(0, part, Unchecked);
            Mesh.bounds = bounds;
        }

        public void Dispose()
        {
#if UNITY_EDITOR
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload -= Dispose;
#endif
            Objects.Destroy(Mesh);
        }

        private void Grow(int room)
        {
            (vertices, indices, indicesWritten) = (new MeshVertex[room], new uint[room / 4 * 6], 0);
            Mesh.SetVertexBufferParams(vertices.Length, Layout);
            Mesh.SetIndexBufferParams(indices.Length, IndexFormat.UInt32);
            Mesh.subMeshCount = 1;
        }

        private Bounds BoundsOf(int count)
        {
            var bounds = new Bounds(vertices[0].Position.ToVector(), default);
            float reach = 0;
            for (int index = 0; index < count; index += 4)
            {
                ref MeshVertex vertex = ref vertices[index];
                bounds.Encapsulate(vertex.Position.ToVector());
                reach = Math.Max(
                    Math.Max(reach, vertex.Radius), Math.Max(vertex.T0.W, Math.Max(vertex.T1.W, vertex.T2.W)));
            }
            bounds.Expand(2 * reach);
            return bounds;
        }
    }
}

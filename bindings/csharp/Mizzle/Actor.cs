using System;

namespace Mizzle
{
    public sealed unsafe partial class Actor
    {
        /// <summary>Replaces the particles from the next commit on. Bad ones are skipped and counted.</summary>
        public void Push(in Particles particles) =>
            particles.Send(new Particles.Target { Context = Context.Id, Actor = Id });

        /// <summary>The size of the quad mesh as of the last commit.</summary>
        public MeshCounts CountMesh() => Context.MeshCount(Id);

        /// <summary>
        /// Writes the quad mesh as of the last commit, with positions relative to <paramref name="origin"/>, and gives
        /// its size. An empty span is left out. If the other is too small, nothing is written.
        /// </summary>
        public MeshCounts WriteMesh(Span<MeshVertex> vertices, Span<uint> indices, Double3 origin = default)
        {
            MeshDesc desc = MeshDesc.Default;
            (desc.Actor, desc.Origin) = (Id, origin);
            (desc.VertexCapacity, desc.IndexCapacity) = ((uint)vertices.Length, (uint)indices.Length);
            fixed (MeshVertex* firstVertex = vertices)
            fixed (uint* firstIndex = indices)
            {
                desc.Vertices = firstVertex;
                desc.Indices = firstIndex;
                return Context.MeshWrite(desc);
            }
        }
    }
}

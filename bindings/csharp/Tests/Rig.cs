using System;
using Mizzle.Sample;

namespace Mizzle.Tests
{
    /// <summary>A context with a view and one actor of ellipsoids, seen from (0, 0, 4).</summary>
    internal sealed class Rig : IDisposable
    {
        public const int Size = 32;

        public Rig()
        {
            Context = Gpu.CreateContext();
            Look = Context.CreateLook(ImpostorLook.Default);
            Actor = Context.CreateActor(ActorWith(Look.Id));
            View = Context.CreateView(ViewDesc.Default);
        }

        public Gpu Gpu { get; } = new Gpu(Size, Size);

        public Context Context { get; }

        public Look Look { get; }

        public Actor Actor { get; }

        public View View { get; }

        public static ActorDesc ActorWith(LookId look)
        {
            ActorDesc desc = ActorDesc.Default;
            desc.Look = look;
            return desc;
        }

        public RecordDesc Begin()
        {
            Context.Commit();
            RecordDesc record = Gpu.BeginFrame(default);
            record.View = View.Id;
            Cameras.LookAt(ref record.Camera, new Double3(0, 0, 4), default);
            Cameras.Perspective(ref record.Camera, 90, 1, 0.1f);
            return record;
        }

        public void End(in RecordDesc record)
        {
            Context.Record(record);
            Gpu.EndFrame();
        }

        public void Draw() => End(Begin());

        /// <summary>
        /// The first vertex of each of the actor's particles, which tells what the library was given.
        /// </summary>
        public MeshVertex[] Received()
        {
            Context.Commit();
            var vertices = new MeshVertex[Actor.CountMesh().Vertices];
            Actor.WriteMesh(vertices, default);
            return Array.FindAll(vertices, vertex => vertex.Corner.X > 0 && vertex.Corner.Y > 0);
        }

        public void Dispose()
        {
            Context.Dispose();
            Gpu.Dispose();
        }
    }
}

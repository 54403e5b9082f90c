namespace Mizzle
{
    public sealed partial class Lens
    {
        /// <summary>Replaces the host's own drops from the next commit on.</summary>
        public void Push(in Particles drops) => drops.Send(new Particles.Target { Context = Context.Id, Lens = Id });
    }
}

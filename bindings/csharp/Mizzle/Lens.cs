namespace Mizzle
{
    public sealed partial class Lens
    {
        /// <summary>Replaces the host's own drops from the next commit on.</summary>
        public void Push(in Particles drops) =>
            drops.Send(this, static (Lens lens, in RawParticles raw) => lens.Push(raw));
    }
}

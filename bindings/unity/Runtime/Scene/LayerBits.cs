using System.Collections.Generic;

namespace Mizzle
{
    /// <summary>
    /// Mizzle's views choose actors by 32 bits, and Unity's layers would fill them. So each commit deals a bit to each
    /// pair of a layer and a choice of shadows that is in use.
    /// </summary>
    internal sealed class LayerBits
    {
        private readonly List<int> pairs = new List<int>();

        public void Clear() => pairs.Clear();

        public uint Of(int layer, bool castsShadows)
        {
            int pair = 2 * layer + (castsShadows ? 1 : 0), index = pairs.IndexOf(pair);
            if (index >= 0)
                return 1u << index;
            if (pairs.Count == 32)
                throw new MizzleException(Result.LimitExceeded,
                    "actors use more than 32 pairs of a layer and a choice of shadows; use fewer layers");
            pairs.Add(pair);
            return 1u << (pairs.Count - 1);
        }
    }
}

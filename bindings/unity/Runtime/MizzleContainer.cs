using System;
using UnityEngine;

namespace Mizzle
{
    /// <summary>
    /// The inside of a glass, tank or pipe, which follows this object. An actor that names it has its fluid cut to it.
    /// </summary>
    [AddComponentMenu("Mizzle/Mizzle Container")]
    public sealed class MizzleContainer : MonoBehaviour
    {
        /// <summary>A cylinder stands along Y.</summary>
        [Tooltip("A cylinder stands along Y. With none, only the planes cut.")]
        public ContainerShape shape = ContainerShape.Box;

        /// <summary>The shape's middle, in this object's space.</summary>
        public Vector3 center;

        /// <summary>The shape's whole width, height and depth, in this object's space.</summary>
        public Vector3 size = new Vector3(1, 1, 1);

        /// <summary>Up to 8. The inside is on the side that each one's Y axis points to.</summary>
        [Tooltip("Up to 8. The inside is on the side that each one's Y axis points to.")]
        public Transform[] planes = Array.Empty<Transform>();

        /// <summary>Draws particles whose centres are outside whole, as when a glass is poured.</summary>
        [Tooltip("Draws particles whose centres are outside whole, as when a glass is poured.")]
        public bool spills;

        internal void Describe(ref Container container, Matrix4x4 actorToWorld)
        {
            Matrix4x4 toActor = actorToWorld.inverse * transform.localToWorldMatrix
                * Matrix4x4.TRS(center, Quaternion.identity, size * 0.5f);
            (container.Shape, container.Spills) = (shape, spills);
            container.Centre = new Float3(toActor[12], toActor[13], toActor[14]);
            for (int index = 0; index < Float9.Length; index++)
                container.Axes[index] = toActor[index / 3 * 4 + index % 3];
            foreach (Transform plane in planes)
            {
                // The library refuses a count past its limit.
                if (plane == null || ++container.PlaneCount > Native.MaxPlanes)
                    continue;
                Vector3 normal = plane.up;
                for (int column = 0; column < 4; column++)
                {
                    var axis = new Vector3(
                        actorToWorld[4 * column], actorToWorld[4 * column + 1], actorToWorld[4 * column + 2]);
                    container.Planes[4 * ((int)container.PlaneCount - 1) + column] =
                        Vector3.Dot(normal, column == 3 ? axis - plane.position : axis);
                }
            }
        }
    }
}

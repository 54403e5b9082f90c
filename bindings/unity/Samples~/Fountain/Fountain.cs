using UnityEngine;

namespace Mizzle.Samples
{
    /// <summary>
    /// Put it on an empty object. It throws particles up, and they spread over the plane that the object stands on.
    /// </summary>
    [RequireComponent(typeof(MizzleActor))]
    public sealed class Fountain : MonoBehaviour
    {
        private const int Count = 20000;
        private const float Lifetime = 2, Radius = 0.01f, Gravity = 9.81f;

        private readonly Vector3[] launches = new Vector3[Count], positions = new Vector3[Count];
        private MizzleActor actor;

        private void Start()
        {
            actor = GetComponent<MizzleActor>();
            for (int index = 0; index < Count; index++)
                launches[index] = new Vector3(0, 5, 0) + Random.insideUnitSphere * 0.5f;
        }

        private void Update()
        {
            for (int index = 0; index < Count; index++)
            {
                float age = (float)((Time.timeAsDouble + Lifetime * index / Count) % Lifetime);
                positions[index] = launches[index] * age;
                positions[index].y = System.Math.Max(positions[index].y - Gravity * age * age / 2, Radius);
            }
            actor.SetParticles(positions, Radius);
        }
    }
}

// What the editors have published. They would do this in `acor console`, with no change to the service.
import { dictionaryPool } from 'acor-wasm';

const matching = { folds: ['moderation'], wholeWord: 'auto' };

export async function publishLists(store) {
  const lists = dictionaryPool({ store, create: true });
  const shared = await lists.get('chat');
  await shared.update({
    add: [
      { pattern: 'free\\s+(nitro|robux)', data: { tags: ['fraud'] } },
      { keyword: 'darn', data: { tags: ['swearing'] } },
      { keyword: 'meet me', data: { tags: ['contact'] } },
      { keyword: 'crypto', data: { tags: ['trial'] } },
    ],
    policy: {
      ...matching,
      rules: [
        { name: 'fraud', when: { tags: 'fraud' }, action: 'block' },
        {
          name: 'swearing',
          when: { tags: 'swearing' },
          context: { channel: { not: 'adults' } },
          action: 'mask',
        },
        { name: 'contact', when: { tags: 'contact' }, context: { channel: 'kids' }, action: 'review' },
        { name: 'trial', when: { tags: 'trial' }, action: 'log' },
      ],
    },
  });
  const arcade = await lists.get('tenant:arcade');
  await arcade.update({ add: ['aimbot'], policy: { ...matching, otherwise: 'mask' } });
  // This tenant has signed up, and has no words of its own yet.
  await lists.get('tenant:bakery');
  await lists.close();
}

import { expect, test } from 'vitest';
import { isLinkLocalOrMetadata } from '../../../src/engine/http-call/addresses.js';

// The rule is a pure function of text. No test sends anything to these addresses.
test.each([
  '169.254.169.254',
  '169.254.0.0',
  '169.254.255.255',
  'fe80::1',
  'fe80::1%eth0',
  'febf::1',
  '::ffff:169.254.169.254',
  '::ffff:a9fe:a9fe',
  '::a9fe:a9fe',
  '64:ff9b::a9fe:a9fe',
  '2002:a9fe:a9fe::1',
  'fd00:ec2::254',
  'fd20:ce::254',
  '100.100.100.200',
  '168.63.129.16',
  '192.0.0.192',
  'not an address',
])('%s is refused', (address) => expect(isLinkLocalOrMetadata(address)).toBe(true));

test.each([
  '127.0.0.1',
  '::1',
  '10.0.0.1',
  '169.253.255.255',
  '169.255.0.0',
  '::ffff:10.0.0.1',
  '2001:db8::1',
  'fd00::1',
])('%s is allowed', (address) => expect(isLinkLocalOrMetadata(address)).toBe(false));

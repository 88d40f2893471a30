import { againstConductorOn } from './real-server.js';

againstConductorOn('postgres');
